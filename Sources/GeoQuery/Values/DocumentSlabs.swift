/// Packs a large collection's documents onto large pages.
///
/// A query fetches documents from all over it. On small pages, finding each one's page costs more than reading it.
package struct DocumentSlabs {
  private var slab = DocumentStorage(PackedWriter(capacity: 0))

  package init() {}

  /// A copy of the document, which shares 8 MiB with others. None may be read on another thread until all are made.
  package mutating func copy(of document: Document) -> Document {
    let size = document.packed.size
    guard size < 1 << 18, !document.isTooDeep else { return document }
    if slab.writer.buffer.room < size {
      var writer = PackedWriter(capacity: 0)
      writer.buffer = ByteBuffer(largePages: 4)
      slab = DocumentStorage(writer)
      slab.isKnownShallow = true
    }
    let offset = slab.writer.offset
    document.withPacked { slab.writer.append(packed: $0) }
    return Document(slab, offset: offset)
  }
}
