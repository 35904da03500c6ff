# Where the manual is installed, and the licences of what is bundled.

set(doc_dir share/doc/regionscope)

# Each licence comes from the package that the bundled copy came from.
function(install_licence name file)
    if(EXISTS "${file}")
        file(REAL_PATH "${file}" file)
        install(FILES "${file}" DESTINATION ${doc_dir}/licenses RENAME ${name}.txt ${ARGN})
    else()
        message(WARNING "${file} is missing: add the licence of ${name} yourself if you pass this build on")
    endif()
endfunction()
