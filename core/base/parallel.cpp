#include "core/base/parallel.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>
#include <oneapi/tbb/task_arena.h>

namespace sinew {

// Isolation keeps a waiting thread from taking up unrelated work while it holds a lock or scratch space.

void parallelRanges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body) {
    if (count <= grain) {
        body(0, count);
        return;
    }
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(tbb::blocked_range<size_t>(0, count, grain),
                          [&](const tbb::blocked_range<size_t>& range) { body(range.begin(), range.end()); });
    });
}

void parallelBoth(const std::function<void()>& first, const std::function<void()>& second) {
    tbb::this_task_arena::isolate([&] { tbb::parallel_invoke(first, second); });
}

}  // namespace sinew
