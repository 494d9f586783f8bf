import GeoQuery

/// The part of a source that holds records, in UTF-8.
struct SourceText: Sendable {
  /// What messages call it.
  let name: String
  var source: ByteSource
  /// The offset of the first record, and its line, from 1.
  var start = 0
  var firstLine = 1
  /// LF, unless the file's lines end in a lone CR.
  var lineEnd = UInt8(ascii: "\n")
  /// Small enough that a block is still in the core's cache when it is parsed.
  var blockSize = 1 << 18
  /// Whether every core reads. A look at the first records is quicker on the caller's thread alone.
  var readsAhead = true

  /// Gives each block to a worker, and their results in order to `consume`, until it returns false.
  func process<Worker: BlockWorker & ~Copyable>(
    framer: any Framer, worker: @escaping @Sendable () -> Worker,
    consume: (Worker.Result) throws(QueryError) -> Bool
  ) throws(QueryError) {
    let opened: ByteSource
    do {
      opened = try source.opened(at: start)
    } catch {
      throw error.at(name)
    }
    let blocks: any BlockSource =
      if framer is LineFramer, let size = source.size {
        LineBlocks(opened, range: start..<size, lineEnd: lineEnd, blockSize: blockSize)
      } else {
        FramedBlocks(opened, from: start, framer: framer, blockSize: blockSize)
      }
    try OrderedWork.run(
      blocks, inParallel: readsAhead && source.size ?? .max > blockSize * 2, worker: worker,
      interrupt: { if case .pipe(let pipe) = opened { pipe.abandon() } }, consume: consume)
  }
}

extension SourceText {
  /// Opens `path`, or standard input for `-`.
  init(path: String) throws(QueryError) {
    let name = path == "-" ? "standard input" : path
    do {
      self.init(name: name, source: try ByteSource(path: path))
    } catch {
      throw error.at(name)
    }
  }
}

/// Turns offsets, which must not fall, into the number of line ends before them.
struct LineCounter {
  private let text: Bytes
  private let lineEnd: UInt8
  private var offset = 0
  private var count = 0

  init(_ text: Bytes, lineEnd: UInt8) { (self.text, self.lineEnd) = (text, lineEnd) }

  mutating func line(at place: Int) -> Int {
    if place > offset {
      count += text.part(offset..<min(place, text.count)).occurrences(of: lineEnd)
      offset = min(place, text.count)
    }
    return count
  }

  /// Moves past a line end that the caller has found at `place`.
  @inline(__always)
  mutating func pass(lineEndAt place: Int) { (offset, count) = (place &+ 1, count &+ 1) }
}
