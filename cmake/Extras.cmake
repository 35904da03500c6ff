# What is installed besides the programs: the manual, licences and shell completion.

install(FILES README.md CHANGELOG.md LICENSE NOTICE DESTINATION ${doc_dir})
install(DIRECTORY docs DESTINATION ${doc_dir})

install_licence(picocli /usr/share/doc/libpicocli-java/copyright)
install_licence(gson /usr/share/doc/libgoogle-gson-java/copyright)
if(EXISTS "${uplot_dir}")
    install_licence(uplot "${uplot_dir}/LICENSE")
endif()

set(completion "${PROJECT_BINARY_DIR}/completion.bash")
install(CODE "execute_process(COMMAND [[${Java_JAVA_EXECUTABLE}]] -jar [[${viewer_jar}]] completion
                              OUTPUT_FILE [[${completion}]] COMMAND_ERROR_IS_FATAL ANY)")
install(FILES "${completion}" DESTINATION share/bash-completion/completions RENAME regionscope)
