//! Desktop OpenGL, where piglit leaves gaps.
