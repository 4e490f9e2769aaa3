#ifndef GPUTOOLS_DETAIL_RUNTIME_TRACE_SUMMARY_HPP
#define GPUTOOLS_DETAIL_RUNTIME_TRACE_SUMMARY_HPP

#include <gputools/detail/runtime/trace/event.hpp>
#include <gputools/detail/support/table.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <string>

namespace gputools::detail::tracing {

/// The totals that `GPUTOOLS_TRACE=summary` prints.
class Summary {
 public:
  void add(const Event& event, bool on_device) {
    std::string label = column(on_device ? "device" : "host", 8) + column(event.category, 10);
    const std::size_t kind = label.size();
    append_escaped(label, event.name);
    if (totals_.size() >= most_rows && !totals_.contains(label)) label.replace(kind, label.size(), "(others)");
    Total& total = totals_[label];
    ++total.count;
    total.time += event.end - event.start;
    total.bytes += event.bytes;
  }

  /// The longest first.
  [[nodiscard]] std::string table() const {
    List<const Totals::Entry*> rows;
    for (const Totals::Entry& entry : totals_) {
      const Totals::Entry* const* place = rows.begin();
      while (place != rows.end() && (*place)->value.time >= entry.value.time) ++place;
      rows.insert(place, &entry);
    }
    std::string text = "gputools: where the time went\n" +
                       row("total ms", "count", "mean us", "bytes", column("where", 8) + column("what", 10) + "name");
    for (const Totals::Entry* entry : rows) {
      const Total& total = entry->value;
      text += row(microseconds(total.time / 1000), concat({total.count}), microseconds(total.time / total.count),
                  total.bytes == 0 ? "" : concat({total.bytes}), entry->key);
    }
    return text;
  }

 private:
  struct Total {
    Clock::rep count = 0;
    Clock::duration time{};
    std::size_t bytes = 0;
  };
  using Totals = Table<std::string, Total>;

  static constexpr std::size_t most_rows = 1000;  // A user may name each range differently.

  static std::string column(std::string text, std::size_t width) { return text.append(width - text.size(), ' '); }

  static std::string row(const std::string& time, const std::string& count, const std::string& mean,
                         const std::string& bytes, const std::string& label) {
    std::string line;
    for (const std::string* cell : {&time, &count, &mean, &bytes}) {
      line.append(13 - std::min<std::size_t>(cell->size(), 12), ' ') += *cell;
    }
    return concat({line, "  ", label, '\n'});
  }

  Totals totals_;
};

}  // namespace gputools::detail::tracing

#endif
