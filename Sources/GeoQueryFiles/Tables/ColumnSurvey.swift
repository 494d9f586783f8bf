import GeoQuery

/// How many cells of each kind a column has, and the first of each.
struct ColumnSurvey: Sendable {
  struct Example {
    var text: String
    var line: Int
  }

  /// By ``CellKind``.
  fileprivate var counts: ArraySlice<Int>
  fileprivate var examples: [(kind: CellKind, example: Example)] = []

  var total: Int { counts.prefix(CellKind.dollars.rawValue).reduce(0, +) }

  func count(_ kinds: [CellKind]) -> Int { kinds.reduce(0) { $0 + counts[counts.startIndex + $1.rawValue] } }

  /// The first cell of any of these kinds.
  func first(of kinds: [CellKind]) -> Example? { examples.first { kinds.contains($0.kind) }?.example }
}

/// What was seen in a run of a table's rows. Lines count from its start.
struct TableSurvey: Sendable {
  static let kindCount = CellKind.allCases.count

  /// For each column in turn, the number of cells of each kind.
  var counts: [Int]
  /// The first cell for each count that is not 0, in the table's order.
  var examples: [(slot: Int, example: ColumnSurvey.Example)] = []
  var lineCount = 0

  init(width: Int) { counts = Array(repeating: 0, count: width * Self.kindCount) }

  /// Adds the rows that come after these.
  mutating func merge(_ later: TableSurvey) {
    for (slot, example) in later.examples {
      if counts[slot] == 0 {
        examples.append((slot, .init(text: example.text, line: example.line + lineCount)))
      }
      counts[slot] += later.counts[slot]
    }
    lineCount += later.lineCount
  }

  /// Each column's part, with lines that count from `line`.
  func columns(from line: Int) -> [ColumnSurvey] {
    var columns = stride(from: 0, to: counts.count, by: Self.kindCount).map {
      ColumnSurvey(counts: counts[$0..<$0 + Self.kindCount])
    }
    for (slot, example) in examples {
      let kind = CellKind.allCases[slot % Self.kindCount]
      columns[slot / Self.kindCount].examples.append(
        (kind, .init(text: example.text, line: example.line + line)))
    }
    return columns
  }
}
