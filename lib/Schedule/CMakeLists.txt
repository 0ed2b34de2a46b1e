unwarp_add_stage(Schedule
  JoinLanes.cpp
  LaneBounds.cpp
  ScheduleBlock.cpp
  ScheduleRow.cpp
  Scheduling.cpp
  Storage.cpp
  DEPENDS Transforms)
