folder_library(harness_report harness_result common m)

# html.c takes the page's style and script in whole, so that a report needs no other file.
set_source_files_properties(html.c PROPERTIES
  COMPILE_DEFINITIONS PAGE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/page"
  OBJECT_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/page/page.css;${CMAKE_CURRENT_SOURCE_DIR}/page/page.js")
