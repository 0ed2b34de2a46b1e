unwarp_add_stage(Pipeline
  Plan.cpp
  Review.cpp
  Shapes.cpp
  DEPENDS Schedule)
