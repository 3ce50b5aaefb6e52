cmake_minimum_required(VERSION 3.25)
project(sample_coroutine LANGUAGES C CXX)

if(NOT TARGET flipbook::player)
  find_package(flipbook REQUIRED)
endif()
find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(sample_coroutine main.cpp)
target_compile_features(sample_coroutine PRIVATE cxx_std_20)
target_link_libraries(sample_coroutine PRIVATE flipbook::player glfw OpenGL::GL
                                               nlohmann_json::nlohmann_json)
