/// The `_id` of each point of a ``SpatialSegment``, in its order, so that a list of ids reads no document.
struct IDColumn: Column {
  /// The first byte of a cell whose `_id` is unknown, missing or too long. No packed value starts with it.
  private static var blank: UInt8 { 0xFF }

  /// The size of a cell: that of the longest short `_id` in a sample.
  private let width: Int
  private let cells: [UInt8]

  init(of segment: SpatialSegment, in rows: Rows) {
    var width = 0
    _ = rows.countInSample(of: 32) { document in
      if let size = document["_id"]?.size, size <= 48 { width = max(width, size) }
      return true
    }
    var cells = [UInt8](onLargePages: segment.points.count * width + ByteBuffer.slack) { _ in Self.blank }
    if width > 0 {
      cells.withUnsafeMutableBufferPointer { cells in
        segment.forEachUnchangedDocument(in: rows) { place, document in
          guard let id = document["_id"], id.size <= width else { return }
          _ = cells[(place * width)...].update(fromContentsOf: id.bytes)
        }
      }
    }
    (self.width, self.cells) = (width, cells)
  }

  var isEmpty: Bool { width == 0 }

  /// Calls `body` with each hit's row and its `_id`, or `nil` where the document must be read.
  @inline(__always)
  func forEach(of hits: ArraySlice<Hit>, _ body: (Int, PackedValue?) -> Void) {
    cells.withUnsafeBufferPointer { cells in
      func cell(of hit: Hit) -> UnsafePointer<UInt8>? {
        hit.place == Hit.nowhere ? nil : cells.baseAddress?.advanced(by: Int(hit.place) &* width)
      }
      for hit in hits.prefix(512) { if let cell = cell(of: hit) { prefetchBytes(from: cell, count: 1) } }
      for hit in hits {
        body(hit.row, cell(of: hit).flatMap { $0.pointee == Self.blank ? nil : PackedValue(start: $0) })
      }
    }
  }
}
