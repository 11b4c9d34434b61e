#include <memory>

#include <fmt/core.h>

#include "engine/core/value.hpp"
#include "engine/formats/npy.hpp"
#include "engine/reference/elements.hpp"
#include "engine/reference/generator.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

template <class T>
auto uniform_at(Noise noise, uint64_t i) {
  if constexpr (Real<T>) {
    return noise.fraction(sizeof(T) == 8 ? 53 : 24, i);
  } else {
    return static_cast<int16_t>(noise.bits(i));  // small, and as often negative: sums rarely wrap
  }
}

template <class T>
auto wide_range_at(Noise noise, uint64_t i) {
  if constexpr (Real<T>) {
    // As wide as the type allows while no sum overflows its accumulator.
    constexpr uint64_t reach = sizeof(T) == 1            ? 6
                               : std::is_same_v<T, Half> ? 14
                               : sizeof(T) == 8          ? 500
                                                         : 60;
    const uint64_t exponent = 1023 - reach + noise.below(2 * reach, 2 * i);
    return std::bit_cast<double>((noise.bits(2 * i + 1) & 0x800fffffffffffff) | exponent << 52);
  } else {
    return noise.bits(i);
  }
}

/// Large numbers that their mirror images cancel, and one small number in 16 that nothing does.
template <class T>
double cancelling_at(Noise noise, uint64_t n, uint64_t i) {
  const uint64_t mirror = n - 1 - i;
  const uint64_t pair = std::min(i, mirror);
  if (pair % 16 == 1 || i == mirror) {
    return 1;
  }
  constexpr int64_t large = sizeof(T) == 1               ? 127
                            : std::is_same_v<T, Half>    ? 1 << 15
                            : sizeof(T) == 2 && !Real<T> ? INT16_MAX
                                                         : 1 << 30;
  const int64_t value = static_cast<int64_t>(noise.below(2 * large, pair)) - large;
  return static_cast<double>(i < mirror ? value : -value);
}

void require_elements(const InputSpec& input, uint64_t available) {
  if (available == 0 && input.n > 0) {
    throw InputError(fmt::format("there are no numbers to make {} elements from", input.n));
  }
}

template <class T>
Generator user_values(const InputSpec& input) {
  using Held = std::conditional_t<Real<T>, double, int64_t>;
  const auto values = std::make_shared<std::vector<Held>>();
  for (const Value& value : parse_values(input.source, input.type)) {
    values->push_back(std::get<Held>(value));
  }
  require_elements(input, values->size());
  return generator_of<T>([values](uint64_t i) { return (*values)[i % values->size()]; });
}

Generator user_file(const InputSpec& input) {
  const NpyFile file(input.source, {input.type});
  if (file.type() != input.type) {
    throw InputError(fmt::format("{} holds {}, not {}", quote(input.source), id_of(file.type()),
                                 id_of(input.type)));
  }
  require_elements(input, file.size());
  return [file](uint64_t first, uint64_t count, std::byte* out) {
    for (uint64_t i = 0; i < count; ++i) {
      file.read((first + i) % file.size(), out + i * size_of(file.type()));
    }
  };
}

template <class T>
Generator pattern_of(const InputSpec& input) {
  const Noise noise(input.seed);
  Pattern pattern = input.pattern;
  if (pattern == Pattern::uniform && input.op == Op::sort) {
    pattern = Pattern::wide_range;  // few distinct keys would flatter a sort
  }
  switch (pattern) {
    case Pattern::ones:
      return generator_of<T>([](uint64_t) { return 1; });
    case Pattern::iota:
      return generator_of<T>([](uint64_t i) {
        if constexpr (Real<T>) {
          return static_cast<double>(std::is_same_v<T, Half> ? i % 2048 : i);
        } else {
          return i;
        }
      });
    case Pattern::wide_range:
      return generator_of<T>([noise](uint64_t i) { return wide_range_at<T>(noise, i); });
    case Pattern::values:
      return user_values<T>(input);
    case Pattern::file:
      return user_file(input);
    case Pattern::cancelling:
      if constexpr (!std::is_unsigned_v<T>) {
        return generator_of<T>(
            [noise, n = input.n](uint64_t i) { return cancelling_at<T>(noise, n, i); });
      }
      [[fallthrough]];  // unsigned numbers cannot cancel
    case Pattern::uniform:
      break;
  }
  return generator_of<T>([noise](uint64_t i) { return uniform_at<T>(noise, i); });
}

Generator one_input(const InputSpec& input) {
  return with_element_type(input.type, [&]<class T>() { return pattern_of<T>(input); });
}

InputSpec second_input(InputSpec input) {
  ++input.seed;
  input.source = input.values2 + input.input2;
  if (!input.source.empty()) {
    input.pattern = input.input2.empty() ? Pattern::values : Pattern::file;
  } else if (needs_source(input.pattern)) {
    input.pattern = Pattern::uniform;
  }
  return input;
}

}  // namespace

Generator timed_input(const InputSpec& input) {
  if (info_of(input.op).device.inputs == 1) {
    return one_input(input);
  }
  return [x = one_input(input), y = one_input(second_input(input)), n = input.n,
          size = size_of(input.type)](uint64_t first, uint64_t count, std::byte* out) {
    const uint64_t of_x = first < n ? std::min(count, n - first) : 0;
    x(first, of_x, out);
    y(first + of_x - n, count - of_x, out + of_x * size);
  };
}

}  // namespace wf
