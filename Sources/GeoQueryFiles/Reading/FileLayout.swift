import GeoQuery

/// How a file holds its documents.
enum FileLayout: Sendable {
  case json(JSONLayout)
  case table(TableLayout)
  case bson

  var table: TableLayout? { if case .table(let table) = self { table } else { nil } }

  var json: JSONLayout? { if case .json(let json) = self { json } else { nil } }

  var holdsParseObjects: Bool { json?.meaning == .parseObjects || table?.holdsParseObjects == true }

  /// Why a table has no location, where it seems to have one.
  var pointProblem: QueryError? { table?.pointProblem }

  var wrapper: Wrapper? { json?.wrapper }

  /// The field in which the reader, and not the file, puts the location.
  var ownLocationField: String? { json?.meaning == .features ? Feature.locationField : table?.locationField }
}
