import GeoQuery

/// What a scan does with each document. Every worker has its own copy.
package protocol RecordTask: Sendable {
  /// What the task tells of one block.
  associatedtype Report: Sendable

  /// The top-level keys that ``select(_:)`` reads.
  var keys: [String] { get }
  /// Whether the next document is to be shown with all its keys.
  var wantsWholeDocument: Bool { get }
  /// Whether the rows of the selected documents need their lines.
  var wantsLines: Bool { get }

  /// Whether the caller keeps all that is selected, so that holding it back costs no memory.
  var keepsEveryDocument: Bool { get }

  /// Whether it takes the documents' coordinates for WGS 84.
  var readsLocations: Bool { get }
  /// Whether the notes must tell which types a Parse export states.
  var wantsParseTypes: Bool { get }
  /// Documents that this excludes need not be shown to the task during the next block.
  var band: LatitudeBand? { get }

  /// The copy for one worker.
  var unshared: Self { get }

  /// Returns a number, such as a distance, to have the whole document handed over with it.
  mutating func select(_ document: PackedValue) throws(QueryError) -> Double?
  mutating func finishBlock() -> Report
}

extension RecordTask {
  package var wantsWholeDocument: Bool { false }
  package var wantsLines: Bool { false }
  package var keepsEveryDocument: Bool { false }
  package var readsLocations: Bool { false }
  package var wantsParseTypes: Bool { false }
  package var band: LatitudeBand? { nil }
  package var unshared: Self { self }
}

extension RecordTask where Report == Void {
  package func finishBlock() {}
}

/// Selects every document.
struct LoadTask: RecordTask {
  var keys: [String] { [] }
  var wantsWholeDocument: Bool { true }
  var keepsEveryDocument: Bool { true }
  var wantsParseTypes: Bool { true }

  func select(_ document: PackedValue) -> Double? { 0 }
}

/// What came of one block. A worker counts positions and lines from the block's start, and the scan from the file's.
package struct BlockResult<Report: Sendable>: Sendable {
  struct Row {
    var position: Int
    var line: Int
    /// What ``RecordTask/select(_:)`` returned.
    var measure: Double
  }

  /// The selected documents, which share one allocation, and their rows.
  package var documents: [Document] = []
  var rows: [Row] = []
  /// The size of the selected documents.
  var byteCount = 0
  /// All the documents that were read, selected or not.
  package var documentCount = 0
  var lineCount = 0
  var sourceEnd = 0
  var notes: BlockNotes
  /// What ended the reading, after these documents.
  var failure: RecordProblem?
  package var report: Report
}

/// What is wrong at one line of a file.
struct RecordProblem: Sendable {
  var error: QueryError
  var line: Int
  var canBeSkipped: Bool
}
