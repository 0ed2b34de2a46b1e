#include "Driver/Driver.h"

int main(int Argc, char **Argv) { return unwarp::runDriver(Argc, Argv); }
