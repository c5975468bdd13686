/* WRAP begins the function to which the linker's --wrap=name sends calls. */
#pragma once

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names. */
#define WRAP(result, name, parameters)                                                             \
    result __real_##name parameters;                                                               \
    result __wrap_##name parameters;                                                               \
    result __wrap_##name parameters
/* NOLINTEND(bugprone-reserved-identifier) */
