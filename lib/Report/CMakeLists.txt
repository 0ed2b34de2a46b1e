unwarp_add_stage(Report
  Catalog.cpp
  Html.cpp
  Json.cpp
  Report.cpp
  Sarif.cpp
  Text.cpp
  DEPENDS Support)

# The page is compiled in as a raw string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Page.html)
file(READ Page.html page)
file(CONFIGURE OUTPUT Page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
target_include_directories(unwarpReport PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(unwarpReport PRIVATE UNWARP_VERSION="${PROJECT_VERSION}")
