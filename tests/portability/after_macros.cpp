// gputools after the headers that are known for their macros, which must still work afterwards. It is only compiled.

// libstdc++ removes `min` and `max` when it is first read.
#include <cstddef>

#ifdef _WIN32
#include <windows.h>
#else
#include <QtCore/QObject>

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <complex.h>  // NOLINT(modernize-deprecated-headers): for its macro I
#include <sys/param.h>
#include <sys/sysmacros.h>
#include <termios.h>
#endif

// As many a C header has them, and Microsoft's windows.h. MinGW's leaves them out of C++.
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))

// A script names the header: each of those that a user starts from must pass.
#ifndef HEADER_UNDER_TEST
#define HEADER_UNDER_TEST "gputools/gputools.hpp"
#endif
#include HEADER_UNDER_TEST

static_assert(min(1, 2L) == 1 && max(1, 2L) == 2);

#ifdef _WIN32
interface Still {
  char far* near pointer = nullptr;
  int status = ERROR;
};
#else
struct Still {
 public slots:
  void count(dev_t device) {
    const Bool first = major(device) == None ? True : False;
    emit counted(first ? Success : BadValue);
  }

 signals:
  void counted(Status status);
};
#endif
