import GeoQuery
import GeoQueryFiles

/// A form in which results are written.
package enum OutputFormat: String, CaseIterable, Sendable {
  case jsonl, json, csv, geojson, table, svg, parse
}

package struct OutputOptions: Sendable {
  package var format = OutputFormat.jsonl
  /// A field to add, with the metres from near's point, or else from the centre of the query's circle.
  package var distanceField: String?
  /// Outlines to draw under a map.
  package var basemap: DataFile?

  /// The columns of the terminal that a table must fit, if it goes to one.
  package var terminalWidth: Int?
  /// Whether CSV holds text as it is, for a database, and not made safe for a spreadsheet.
  package var keepsTextExact = false
  /// The types of a Parse class's fields, where they are known.
  package var parseSchema = ParseSchema()

  package init() {}
}

/// Writes results in one format.
protocol ResultWriter {
  /// `location` is set for the formats that need it, even if the projection has left it out of `document`.
  mutating func write(_ document: Document, location: LocatedResult?) throws
  mutating func finish() throws
}

/// Where a result lies.
struct LocatedResult {
  let field: FieldPath
  let path: CompiledPath
  /// The document that has the field.
  let source: Document
}
