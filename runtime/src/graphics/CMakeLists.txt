# Only OpenGL's headers: its functions are found in whichever library the program has loaded.
unwarp_runtime_united_sources(Buffer.cpp DriverCalls.cpp Image.cpp ImageFormats.cpp OpenGL.cpp
                              Resources.cpp)
