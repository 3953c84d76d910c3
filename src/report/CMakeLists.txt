pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_floor(report sw_check sw_profile PkgConfig::JANSSON m)

# The page of the HTML report is put together as one file, which document.c takes in.
find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)
file(GLOB page_parts CONFIGURE_DEPENDS html/page/*.js html/page/*/*.js html/page/*.css html/page/*/*.css)
set(page ${CMAKE_CURRENT_BINARY_DIR}/page.html)
add_custom_command(OUTPUT ${page} VERBATIM
                   DEPENDS ${page_parts} html/page/page.html ${CHART_JS} ${PROJECT_SOURCE_DIR}/cmake/JoinPage.cmake
                   COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/html/page -DCHART_JS=${CHART_JS}
                           -DOUTPUT=${page} -P ${PROJECT_SOURCE_DIR}/cmake/JoinPage.cmake)
set_source_files_properties(html/document.c PROPERTIES OBJECT_DEPENDS ${page} COMPILE_DEFINITIONS PAGE_FILE="${page}")
