unwarp_add_stage(Schedule
  LaneBounds.cpp
  ScheduleBlock.cpp
  ScheduleRow.cpp
  Scheduling.cpp
  Storage.cpp
  DEPENDS Transforms)
