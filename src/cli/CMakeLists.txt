find_package(CLI11 REQUIRED)

# The commands are a library, so that a program with algorithms of its own gets them too.
file(GLOB cli_sources CONFIGURE_DEPENDS *.cpp)
add_library(freshet_cli ${cli_sources})
add_library(freshet::cli ALIAS freshet_cli)
target_include_directories(freshet_cli PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(freshet_cli PRIVATE FRESHET_VERSION="${PROJECT_VERSION}")
target_link_libraries(freshet_cli PUBLIC freshet::freshet PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> fmt::fmt)
freshet_warnings(freshet_cli)
