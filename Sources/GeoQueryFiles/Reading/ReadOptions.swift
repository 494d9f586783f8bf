import GeoQuery

/// What to do where a data file's content does not settle how it is read. Most files need none of these.
public struct ReadOptions: Hashable, Sendable {
  /// The file's form, in place of the one that its content suggests.
  public var format: DataFormat?
  /// The encoding of a file that has no byte-order mark, if it is not UTF-8.
  public var encoding: TextEncoding?
  /// The ASCII character between a table's cells.
  public var delimiter: Character?
  /// `.` or `,`, for a table in which `1,234` could be either thousands or a fraction.
  public var decimalMark: Character?
  /// The line, from 1, of a table's header. With 0 there is none, and the columns are `column1` and so on.
  public var headerLine: Int?
  /// The column of latitudes, by its name or its number from 1. In JSON and BSON, their key or dotted path.
  public var latitudeColumn: String?
  /// The column or key of longitudes, in the same way.
  public var longitudeColumn: String?
  /// The path of the array that holds the records, in JSON that wraps them in an object: `data.stations`.
  public var recordsPath: String?
  /// The columns to read as text, whatever they hold.
  public var textColumns: [String] = []
  /// The columns to read as numbers. A cell that holds none is empty, and `007` is 7.
  public var numberColumns: [String] = []
  /// Whether a bad record is skipped, with a warning, instead of being an error.
  public var skipsInvalidRecords = false
  /// The types that a Parse class declares, by which a table's columns are read.
  package var declaredTypes: [String: FieldType] = [:]

  /// Creates options that leave everything to the file's content.
  public init() {}

  func check() throws(QueryError) {
    if let delimiter, !delimiter.isASCII || delimiter.isNewline || delimiter == "\"" {
      throw QueryError(
        .argument, "the delimiter must be one ASCII character, other than a quote or a line end")
    }
    guard [nil, ".", ","].contains(decimalMark) else {
      throw QueryError(.argument, "the decimal mark must be . or ,")
    }
    guard headerLine ?? 0 >= 0 else { throw QueryError(.argument, "the header's line must be 0 or more") }
  }
}

/// A form of data file.
public struct DataFormat: Hashable, Sendable {
  /// The form's short name, such as `jsonl`.
  public let name: String

  /// One Extended JSON document a line, each taken as it is.
  public static let jsonLines = DataFormat(known: "jsonl")
  /// Extended JSON documents in an array or one after another, each taken as it is.
  public static let json = DataFormat(known: "json")
  /// A Parse export or REST reply, read into Parse Server's storage form.
  public static let parse = DataFormat(known: "parse")
  /// A feature collection, a Feature or a sequence of them.
  public static let geoJSON = DataFormat(known: "geojson")
  /// A table whose cells are divided by commas, semicolons, tabs or bars.
  public static let csv = DataFormat(known: "csv")
  /// A table whose cells are divided by tabs.
  public static let tsv = DataFormat(known: "tsv")
  /// A dump of the GeoNames gazetteer.
  public static let geoNames = DataFormat(known: "geonames")
  /// BSON documents one after another, as `mongodump` saves a collection.
  public static let bson = DataFormat(known: "bson")

  package static let all = [jsonLines, json, parse, geoJSON, csv, tsv, geoNames, bson]

  private init(known name: String) { self.name = name }

  package init(name: String) throws(QueryError) {
    let aliases = ["ndjson": Self.jsonLines, "geojsons": .geoJSON, "geojsonl": .geoJSON]
    guard let format = Self.all.first(where: { $0.name == name.lowercased() }) ?? aliases[name.lowercased()]
    else {
      throw QueryError(
        .argument, "unknown format \(name.quoted)",
        hint: "use \(Self.all.map(\.name).joined(separator: ", "))")
    }
    self = format
  }
}

extension QueryWarning.Code {
  /// A column of numbers that a query reads has a few cells of plain text.
  public static let strayText = Self(rawValue: "stray-text")
  /// A data file was read, but perhaps not as its author meant.
  public static let suspiciousData = Self(rawValue: "suspicious-data")
  /// Bad records were skipped.
  public static let skippedRecords = Self(rawValue: "skipped-records")
}

/// How far the reading of one file has come.
package struct ReadProgress: Sendable {
  package let name: String
  package let bytesRead: Int
  /// Unknown for a pipe.
  package let totalBytes: Int?
}
