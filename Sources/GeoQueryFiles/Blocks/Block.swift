import GeoQuery

/// A run of whole records, in memory that one worker reuses.
final class Block {
  var buffer = ByteBuffer()
  var cut = Cut()
  /// Where in the source the next block starts.
  var sourceEnd = 0

  /// The records, and whatever stands between them.
  var bytes: Bytes { buffer.bytes.part(cut.range) }
}

/// The part of some bytes that holds whole records.
struct Cut {
  var range = 0..<0
  /// Where each record lies, counted from the start of ``range``, if only the framer can tell.
  var records: [Range<Int>] = []
  /// What is wrong just after ``range``.
  var problem: Problem?
  /// Line ends after ``range`` that belong to no block.
  var unreadLineEnds = 0
  /// The name of a reference system other than WGS 84 that stands between the records.
  var foreignCRS: String?

  struct Problem {
    var error: QueryError
    /// The line ends between the end of the range and the fault.
    var linesAhead = 0
    /// Whether the next record can still be found.
    var canBeSkipped = false
    /// Whether the bytes could not be read at all.
    var isOfInput = false
  }

  mutating func reset() {
    (range, problem, unreadLineEnds, foreignCRS) = (0..<0, nil, 0, nil)
    records.removeAll(keepingCapacity: true)
  }
}

/// Finds where records end, in bytes that come in order.
protocol Framer: Sendable {
  /// Sets `cut` to the whole records at the start of `bytes`. What follows its range comes again, with more.
  mutating func cut(_ bytes: Bytes, isLast: Bool, into cut: inout Cut)
}

/// Cuts JSON Lines after a line's end.
struct LineFramer: Framer {
  let lineEnd: UInt8
  /// Whether the rest of an overlong line is being skipped.
  var isDiscarding = false

  static var tooLong: Cut.Problem { Cut.Problem(error: Limits.tooLarge("the line"), canBeSkipped: true) }

  mutating func cut(_ bytes: Bytes, isLast: Bool, into cut: inout Cut) {
    let firstEnd = bytes.offset(of: lineEnd)
    if firstEnd == nil, isDiscarding || bytes.count > Limits.maxBytes + 1 {
      cut.range = bytes.count..<bytes.count
      cut.problem = isDiscarding ? nil : Self.tooLong
      isDiscarding = true
      return
    }
    let end = isLast ? bytes.count : firstEnd == nil ? 0 : (bytes.lastIndex(of: lineEnd) ?? 0) + 1
    cut.range = (isDiscarding ? firstEnd ?? 0 : 0)..<end
    isDiscarding = false
  }
}
