/// A collection's documents by position, and when each last changed. A position outlives its document.
struct Rows: Sendable {
  private(set) var documents: [Document]
  /// The rows that have changed, in order. Its length is the version of the whole.
  private(set) var changes: [UInt32] = []
  /// The version that each row's last change made; empty until the first change.
  private var changedAt: [UInt32] = []
  private(set) var removedCount = 0

  /// How many documents are nested so deeply that walking them could overflow the stack.
  private(set) var tooDeepCount: Int

  private static var removed: UInt32 { .max }

  init(_ documents: [Document]) {
    self.documents = documents
    tooDeepCount = documents.withUnsafeBufferPointer { all in all.indices.count { all[$0].isTooDeep } }
  }

  var version: Int { changes.count }

  /// Whether `row` holds the same document as it did at `version`.
  @inline(__always)
  func isUnchanged(_ row: Int, since version: Int) -> Bool { changedAt.isEmpty || changedAt[row] <= version }

  @inline(__always)
  func isPresent(_ row: Int) -> Bool { changedAt.isEmpty || changedAt[row] != Self.removed }

  var presentRows: some Sequence<Int> { documents.indices.lazy.filter { isPresent($0) } }

  /// The present rows that have changed since `version`, in order.
  func rows(changedSince version: Int) -> [UInt32] {
    changes.indices.dropFirst(version).compactMap {
      changedAt[Int(changes[$0])] == $0 + 1 ? changes[$0] : nil
    }
    .sorted()
  }

  /// Calls `body` with each of `selected` and its document. `nil` selects every present row.
  @inline(__always)
  func forEach(of selected: [UInt32]?, _ body: (UInt32, PackedValue) -> Void) {
    documents.withUnsafeBufferPointer { documents in
      for index in 0..<(selected?.count ?? documents.count) {
        let row = selected?[index] ?? UInt32(index)
        if isPresent(Int(row)) { body(row, documents[Int(row)].packed) }
      }
    }
  }

  /// How many of `count` rows from all over the collection pass `test`. The same rows are tried each time.
  func countInSample(of count: Int, where test: (PackedValue) -> Bool) -> Int {
    guard !documents.isEmpty else { return 0 }
    return (0..<count).count { test(documents[Int(UInt64($0).mixed % UInt64(documents.count))].packed) }
  }

  /// Puts `document` at `row`, which may be one past the end. `nil` removes what is there.
  mutating func set(_ document: Document?, at row: Int) {
    if row == documents.count { documents.append(Document()) }
    changedAt += repeatElement(0, count: documents.count - changedAt.count)
    changes.append(UInt32(row))
    tooDeepCount += (document?.isTooDeep == true ? 1 : 0) - (documents[row].isTooDeep ? 1 : 0)
    documents[row] = document ?? Document()
    changedAt[row] = document == nil ? Self.removed : UInt32(version)
    if document == nil { removedCount += 1 }
  }

  /// Whether the history has outgrown the documents, so that starting afresh costs less than it saves.
  var isWorthCompacting: Bool { version > 1024 + 2 * (documents.count - removedCount) }
}
