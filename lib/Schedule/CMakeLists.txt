unwarp_add_stage(Schedule
  LaneBounds.cpp
  PinLoads.cpp
  Regrouping.cpp
  ScheduleBlock.cpp
  ScheduleRow.cpp
  Scheduling.cpp
  ShapeLoads.cpp
  Storage.cpp
  DEPENDS Transforms)
