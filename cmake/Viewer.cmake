# bin/regionscope and share/java/regionscope-viewer.jar, with the libraries that it runs on beside it.

find_system_jar(PICOCLI_JAR picocli.jar)
find_system_jar(GSON_JAR gson.jar)
configure_file("${PICOCLI_JAR}" "${jar_dir}/picocli.jar" COPYONLY)
configure_file("${GSON_JAR}" "${jar_dir}/gson.jar" COPYONLY)
set(viewer_libraries "${jar_dir}/picocli.jar" "${jar_dir}/gson.jar")

# uPlot is installed under the build tree, again only when the lock file changes.
set(npm_dir "${PROJECT_BINARY_DIR}/npm")
set(uplot_dir "${npm_dir}/node_modules/uplot")
set(npm_files "${PROJECT_SOURCE_DIR}/package.json" "${PROJECT_SOURCE_DIR}/package-lock.json")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${npm_files})
file(SHA256 "${PROJECT_SOURCE_DIR}/package-lock.json" lock_hash)
find_program(NPM npm)
if(NPM AND NOT (lock_hash STREQUAL INSTALLED_LOCK_HASH AND EXISTS "${uplot_dir}"))
    file(COPY ${npm_files} DESTINATION "${npm_dir}")
    execute_process(COMMAND "${NPM}" ci --omit=dev --ignore-scripts --no-audit --no-fund --prefer-offline
                            --loglevel=error
                    WORKING_DIRECTORY "${npm_dir}")
    set(INSTALLED_LOCK_HASH "${lock_hash}" CACHE INTERNAL "")
endif()

file(GLOB page_files CONFIGURE_DEPENDS LIST_DIRECTORIES false java-viewer/page/*)
if(EXISTS "${uplot_dir}")
    list(APPEND page_files "${uplot_dir}/dist/uPlot.iife.min.js" "${uplot_dir}/dist/uPlot.min.css")
else()
    message(WARNING "npm is missing or could not install uPlot. Everything else is built, but the web page "
                    "and reports will have no timeline. Install npm and run cmake again.")
endif()

file(GLOB_RECURSE viewer_sources CONFIGURE_DEPENDS java-viewer/src/*.java)
set(viewer_jar "${jar_dir}/regionscope-viewer.jar")
add_java_archive(viewer ALL JAR "${viewer_jar}" RELEASE 17 SOURCES ${viewer_sources}
                 CLASSPATH ${viewer_libraries} PAGE ${page_files} RESOURCES "${PROJECT_SOURCE_DIR}/docs/reference.md"
                 FLAGS ${product_lint} -XDstringConcat=inline  # linking each concatenation would slow start-up
                 MANIFEST "Main-Class: regionscope.viewer.Main\nClass-Path: picocli.jar gson.jar\n")

configure_file(java-viewer/bin/regionscope bin/regionscope COPYONLY)
install(PROGRAMS java-viewer/bin/regionscope DESTINATION bin)
