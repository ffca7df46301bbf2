//! The tiled, threaded rasteriser that runs on generated SIMD code.
