# cmake -DFOLDER=... -DCHART_JS=... -DOUTPUT=... -P JoinPage.cmake fills in the page's styles and scripts.
# The modules become one by losing their imports, so their names must differ, and only main.js may do anything
# as it loads.

file(GLOB_RECURSE sheets ${FOLDER}/*.css)
file(GLOB_RECURSE modules ${FOLDER}/*.js)
list(REMOVE_ITEM sheets ${FOLDER}/base.css)
list(REMOVE_ITEM modules ${FOLDER}/main.js)

foreach(path ${FOLDER}/base.css ${sheets})
    file(READ ${path} text)
    string(APPEND STYLE "${text}")
endforeach()
foreach(path ${modules} ${FOLDER}/main.js)
    file(READ ${path} text)
    string(REGEX REPLACE "\nimport [^;]*;" "" text "\n${text}")
    string(REPLACE "\nexport " "\n" text "${text}")
    string(APPEND SCRIPT "${text}")
endforeach()
file(READ ${CHART_JS} CHART)
configure_file(${FOLDER}/page.html ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
