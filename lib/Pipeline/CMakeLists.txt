unwarp_add_stage(Pipeline
  Lowering.cpp
  OptimizationRemarks.cpp
  PassRunner.cpp
  PassTable.cpp
  Plan.cpp
  Shapes.cpp
  DEPENDS Vectorize)
