gputools_test(prelude text_test.cpp math_test.cpp integer_test.cpp kernel_test.cpp image_test.cpp width_test.cpp
              order_test.cpp collective_test.cpp atomic_test.cpp checks.cpp)
gputools_embed(test_prelude atomics.cl gather.cl group.cl images.cl)
