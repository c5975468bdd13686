/* The linker takes this from the archive for a program that has no main of its own. */
#include "api.h"

int main(int argc, char **argv)
{
    return run_registered(argc, argv);
}
