#include "tests/support/kernel_files.hpp"

namespace wf::test {
namespace {

constexpr const char* kernels_folder = "'" WARPFOLD_SOURCE_DIR "/tests/fixtures/kernels/'";

}  // namespace

std::string KernelFile::source_options() const {
  return "--source " + (kernels_folder + name) + ".cu " + options;
}

Folder::Printed on_file(const std::string& command, const std::string& name,
                        const std::string& options) {
  return Folder().run(command + ' ' + KernelFile{name, "", 0, options}.source_options());
}

Folder::Printed on_source(const std::string& source, const std::string& options) {
  const Folder folder;
  folder.write("k.cu", source);
  return folder.run("warpfold check --quick --source k.cu " + options);
}

std::string each_element(const std::string& head, const std::string& statement) {
  return head + " { const int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) " + statement +
         " }\n";
}

std::string atomic_sum() {
  return each_element("__global__ void total(const int* in, int* out, int n)",
                      "atomicAdd(out, in[i]);");
}

std::vector<KernelFile> kernel_files() {
  const std::string right = "is right, with no fault";
  return {
      {"float_acc_for_doubles", "is wrong at length 1:", 1},
      {"columns_unguarded", "it is checked on columns", 1},
      {"forgets_other_warps", "is right with --block 32", 1},
      {"large_for_infinity", "got 1000000000", 1},
      {"levels_never_swapped", "is wrong at length 3:", 1},
      {"partials_wrap_at_64", "is wrong at length 16385:", 1},
      {"rows_wrong_pitch", "is wrong at shape", 1},
      {"square_wrong_stride", "is wrong at shape 33x33:", 1},
      {"stride_assigns", "is wrong at length 769:", 1},
      {"sums_magnitudes", "is wrong at length", 1},
      {"ticket_never_reset", "in a second call", 1},
      {"ticket_pointer_never_reset", "in a second call", 1},
      {"wrong_before_ampere", "is wrong at length 2:", 1, "--arch 7.5"},

      {"divides_by_grid", "is right for multiples of 320 in a grid of 5", 1},
      {"float4_input", "is right for multiples of 4, in the simulator", 1},
      {"guards_thread_index", "is right for multiples of 256, in the simulator", 1},
      {"two_loads_a_round", "is right for multiples of 256, in the simulator", 1},
      {"unwritten_tail", "is right for multiples of 64, in the simulator", 1},
      {"whole_blocks_only", "is right for multiples of 256, in the simulator", 1},

      {"levels_halve", "is right for powers of two from 1, in the simulator", 1},
      {"one_block_launched", "is right up to 32 elements if padded, in the simulator", 1},
      {"one_block_halves", "is right for powers of two from 1 up to 64 elements", 1},

      {"levels_of_a_scan", "leaves no result in the first element", 2},
      {"levels_unknown_grid", "a loop over 'gap' that Warpfold cannot follow", 2},

      {"device_array", "is right for exactly 5000 elements"},
      {"constant_length", "is right for exactly 1048576 elements"},
      {"long_constant", "is right for exactly 30000000 elements"},
      {"in_place", "is right up to 128 elements if padded"},
      {"in_place_unlaunched", "is right up to 256 elements"},
      {"counts_vectors", "is right for multiples of 4, with no fault"},
      {"half_of_float_sum", "is right apart from rounding"},
      {"int4_input", "is right for multiples of 4, with no fault"},
      {"matrix", "is right for multiples of 100, with no fault"},
      {"one_block_only", "is right up to 256 elements"},
      {"one_warp", "is right up to 32 elements"},
      {"two_stages_by_symbol", "is right up to 2097152 elements"},
      {"u8_into_int", "is right up to 8421504 elements"},
      {"int8_input", "on i8"},
      {"short_input", "is right up to 32768 elements"},
      {"instantiated_type", "greatest<unsigned short>(in, out, n) on u16"},
      {"half_accumulator", "is right apart from rounding"},
      {"half_output", "is right apart from rounding"},

      {"constant_width", "is right for the rows of 6x5000, with no fault"},
      {"points_by_coordinate", "is right for the columns of 187x3"},
      {"three_dimensions", "is right for axis 1 of 12x8x80"},

      {"columns_in_bands", "256 columns per block in a two-dimensional grid"},
      {"columns_by_tile", "is right, with no fault"},
      {"rows_of_bytes", "is right up to 8421504 elements per row"},
      {"rows_by_rank", "in blocks of 256, with 1 row per block"},
      {"rows_by_warp", "8 rows per block", 0, "--width 3,100"},
      {"rows_flat", "256 elements per block"},
      {"rows_mean", "256 rows per block", 0, "--op mean --shape 300x7"},
      {"rows_of_one_block", "is right up to 64 elements per row"},
      {"rows_third_integer", "row_sums(in, out, 1, rows, cols)"},
      {"rows_two_results", "ends(in, rows * cols, out, scratch, rows, cols)"},
      {"rows_of_halves", "is right apart from rounding"},
      {"columns_of_halves", "Another kernel widens its output"},
      {"middle_axis", "is right, with no fault", 0, "--shape 5x70x9 --axis 1"},
      {"square_columns", "is right on square matrices", 0, "--shape 300x300 --axis 0"},

      {"async_copy", right},
      {"atomic_partials", right},
      {"block_all_reduce", "It writes 64 numbers for each result"},
      {"bool_parameter", "squares=false (see --arg squares=true)"},
      {"broken_neighbour", "old is left out: it does not compile"},
      {"bulk_copy", right},
      {"class_members", right},
      {"cluster", right},
      {"compare_and_swap", right},
      {"constant_stride", "a grid of 12"},
      {"e5m2_storage", "on e5m2"},
      {"exits_early", "not portable"},
      {"fp8_input", "on fp8"},
      {"fp8_storage", "on fp8"},
      {"further_parameters", right, 0, "-DSTEP=1 --arg first=0 --arg scale=1"},
      {"function_pointer", "It calls larger directly"},
      {"grid_sync", right},
      {"header_by_macro", "stored in a saved run: include/aliases.h"},
      {"header_elsewhere", right, 0, "-I " + (kernels_folder + std::string("vendor"))},
      {"header_in_include", "stored in a saved run: include/aliases.h"},
      {"launch_for_each_level", right},
      {"levels_in_place", right},
      {"length_by_pointer", "total(in, out, &n)"},
      {"long_output", right, 0, "--arg out=n"},
      {"macros_undefined", "-D BLOCK_DIM=256, -D COARSE_FACTOR=4"},
      {"maximum", "It seems to find the max"},
      {"member_by_index", right, 0, "--arg bodies=.mass --arg 'index[i]=n-1-i' --arg last=n-1"},
      {"names_in_common", right},
      {"minimum_and_maximum", "It writes 2 numbers for each result"},
      {"notebook_cell", right},
      {"partial_per_thread", "one partial result per thread"},
      {"partials_in_tiles", "one partial result per block, in the input"},
      {"printed_sums", "takes the place of its printf"},
      {"product", "It seems to find the product"},
      {"result_in_structure", "It writes 3 numbers for each result"},
      {"result_in_variable", "the result in sums::so_far"},
      {"runtime_launch", "512 bytes of dynamic shared memory"},
      {"scalar_from_caller", "greatest=2 (see --arg greatest=VALUE)"},
      {"scalars_from_launch", "total(in, out, blocks, n, 8, 0)"},
      {"scans_its_padding", "is right if padded, with no fault"},
      {"scratch_pointer", "total(in, out, scratch, n)"},
      {"several", "several.cu:by_thread is right"},
      {"softmax_parts", "denominator is left out: it computes exponentials"},
      {"square_blocks", "in blocks of 8 x 8"},
      {"statement_expression", right},
      {"structure_parameters", "The members of from are passed one by one"},
      {"switch_on_block", "total<256, 8>(in, out, n)"},
      {"template_from_caller", "total<32, 3>(in, out, n)"},
      {"template_from_launch", "total<128, 4>(in, out, n)"},
      {"ticket_cleared_by_host", "zeroed before each call"},
      {"two_slots_a_thread", "1024 bytes of dynamic shared memory"},
      {"two_stages", "Then second(in, out, n) reduces the partials"},
      {"two_stages_of_vectors", right},
      {"type_from_host_template", "total<float>(in, out, n)"},
      {"unsigned_minimum", "on u32"},
      {"updates_a_structure", "of which out[1] is checked", 0, "--arg 'range=out[1]' --op max"},
      {"vector_atomic", right},
      {"warp_all_reduce", "It seems to find the max"},
      {"with_setup_kernel", "Launched as total(in, out, n)"},
  };
}

}  // namespace wf::test
