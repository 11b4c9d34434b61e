// The choices behind a chart, as a saved sequence holds them. The names are those of `warpfold
// plot`.
#pragma once

#include <QJsonObject>

#include "engine/plot/describe.hpp"

namespace wf {

QJsonObject to_json(const ChartRequest& request);
/// What is absent has its default. Throws an InputError for an unknown id.
ChartRequest request_from(const QJsonObject& json);

/// An imported axis may have the name of a built-in one, so its key starts with "=".
QString key_of(const Axis& axis);
Axis axis_with_key(const QString& key);

}  // namespace wf
