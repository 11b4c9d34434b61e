// Users' kernels as JSON, in run files and on the pipe.
#include "engine/formats/model_json.hpp"

namespace wf {

JsonText to_json(const UserKernel& kernel) {
  JsonObject json;
  json.add("id", kernel.id)
      .add("file_name", kernel.file_name)
      .add_unless("entry", kernel.entry)
      .add_unless("items_per_thread", kernel.items_per_thread)
      .add_unless("grid", kernel.grid)
      .add("output", kernel.output)
      .add("shared_bytes", kernel.shared_bytes)
      .add_unless("padded", kernel.padded)
      .add_unless("forced", kernel.forced)
      .add_unless("launched", kernel.launched)
      .add_unless("warning", kernel.warning)
      .add("source", kernel.source);
  if (!kernel.headers.empty()) {
    json.add("headers", json_list(kernel.headers, [](const Header& header) {
               return JsonObject().add("name", header.name).add("text", header.text).finish();
             }));
  }
  return json.finish();
}

UserKernel read_user_kernel(Json json) {
  UserKernel kernel{.source = json["source"].text(), .id = json["id"].text()};
  kernel.file_name = kernel.id;
  json.read("file_name", kernel.file_name);
  json.read("entry", kernel.entry);
  json.read("items_per_thread", kernel.items_per_thread);
  json.read("grid", kernel.grid);
  json.read("output", kernel.output);
  json.read("shared_bytes", kernel.shared_bytes);
  json.read("padded", kernel.padded);
  json.read("forced", kernel.forced);
  json.read("launched", kernel.launched);
  json.read("warning", kernel.warning);
  kernel.headers = read_list(json, "headers", [](Json header) {
    return Header{header["name"].text(), header["text"].text()};
  });
  return kernel;
}

}  // namespace wf
