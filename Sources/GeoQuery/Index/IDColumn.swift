/// The `_id` of each row, close together, so that a list of ids reads no document.
struct IDColumn: RowIndex {
  /// The first byte of a cell whose `_id` is missing or too long. No packed value starts with it.
  private static var blank: UInt8 { 0xFF }

  /// The size of a cell: that of the longest `_id` in a sample.
  private let width: Int
  private var cells: [UInt8]
  private(set) var version: Int

  /// Returns `nil` if the documents seem to have no short ids.
  init?(of rows: Rows) {
    var width = 0
    _ = rows.countInSample(of: 32) { document in
      if let size = document["_id"]?.size, size <= 48 { width = max(width, size) }
      return true
    }
    guard width > 0 else { return nil }
    (self.width, version) = (width, rows.version)
    cells = Array(onLargePages: rows.documents.count * width + ByteBuffer.slack) { _ in Self.blank }
    copyIDs(of: nil, in: rows)
  }

  var isEmpty: Bool { false }

  mutating func catchUp(with rows: Rows) {
    cells += repeatElement(Self.blank, count: rows.documents.count * width + ByteBuffer.slack - cells.count)
    copyIDs(of: rows.rows(changedSince: version), in: rows)
    version = rows.version
  }

  private mutating func copyIDs(of selected: [UInt32]?, in rows: Rows) {
    cells.withUnsafeMutableBufferPointer { [width] cells in
      rows.forEach(of: selected) { row, document in
        let start = Int(row) * width
        guard let id = document["_id"], id.size <= width else {
          cells[start] = Self.blank
          return
        }
        _ = cells[start..<start + width].update(fromContentsOf: id.bytes)
      }
    }
  }

  /// Calls `body` with each hit's row and its `_id`, or `nil` where the document must be read.
  @inline(__always)
  func forEach(of hits: ArraySlice<Hit>, _ body: (Int, PackedValue?) -> Void) {
    cells.withUnsafeBufferPointer { cells in
      guard let base = cells.baseAddress else { return }
      for batch in hits.batches {
        // The cells load together here, and not one by one between the calls.
        keepComputed(batch.reduce(0) { $0 &+ cells[$1.row &* width] })
        for hit in batch {
          let cell = base + hit.row &* width
          body(hit.row, cell.pointee == Self.blank ? nil : PackedValue(start: cell))
        }
      }
    }
  }
}
