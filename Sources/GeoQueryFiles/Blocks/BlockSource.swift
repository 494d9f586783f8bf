import GeoQuery
import Synchronization

/// Hands out a source's blocks to many threads.
protocol BlockSource: Sendable {
  /// Fills `block` and returns its number, counted from 0, or `nil` at the end.
  func next(into block: Block) -> Int?
}

/// The lines of a file that can be read anywhere. Each worker reads its own part, and none waits for another.
///
/// A block holds the lines that start in its share of the bytes.
final class LineBlocks: BlockSource {
  private let source: ByteSource
  private let range: Range<Int>
  private let lineEnd: UInt8
  private let blockSize: Int
  private let claimed = Atomic(0)

  init(_ source: ByteSource, range: Range<Int>, lineEnd: UInt8, blockSize: Int) {
    (self.source, self.range, self.lineEnd, self.blockSize) = (source, range, lineEnd, blockSize)
  }

  func next(into block: Block) -> Int? {
    let number = claimed.add(1, ordering: .relaxed).oldValue
    let start = range.lowerBound + number * blockSize
    guard start < range.upperBound else { return nil }
    block.cut.reset()
    block.sourceEnd = min(start + blockSize, range.upperBound)
    do {
      try fill(block, from: start)
    } catch {
      block.cut.problem = Cut.Problem(error: error, isOfInput: true)
    }
    return number
  }

  private func fill(_ block: Block, from start: Int) throws(QueryError) {
    // The byte before the share tells whether a line starts with it.
    let origin = max(start - 1, range.lowerBound)
    let shareEnd = start + blockSize - origin
    block.buffer.truncate(to: 0)
    var hasMore = try block.buffer.append(shareEnd + 1024, from: source, at: origin)
    let first = origin == start ? 0 : block.buffer.bytes.offset(of: lineEnd).map { $0 + 1 }
    guard let first, first < shareEnd else { return }
    var searched = shareEnd - 1
    while true {
      if let end = block.buffer.bytes.offset(of: lineEnd, from: searched) {
        block.cut.range = first..<end + 1
        return
      }
      guard hasMore else {
        block.cut.range = first..<block.buffer.count
        return
      }
      searched = block.buffer.count
      guard searched - shareEnd <= Limits.maxBytes else { break }
      hasMore = try block.buffer.append(min(searched * 3, 6 << 20), from: source, at: origin + searched)
    }
    let lastLine = block.buffer.bytes[first..<shareEnd].lastIndex(of: lineEnd).map { $0 + 1 } ?? first
    block.cut.range = first..<lastLine
    block.cut.problem = LineFramer.tooLong
    block.cut.unreadLineEnds = 1
  }
}

/// Blocks whose ends only a pass from the start can find. Workers take turns to read and cut.
final class FramedBlocks: BlockSource {
  private struct State {
    var framer: any Framer
    /// The start of a record that the last block could not finish.
    var carried: [UInt8] = []
    var offset: Int
    var number = 0
    var hasEnded = false
  }

  private let source: ByteSource
  private let blockSize: Int
  private let state: Mutex<State>

  init(_ source: ByteSource, from start: Int, framer: any Framer, blockSize: Int) {
    (self.source, self.blockSize) = (source, blockSize)
    state = Mutex(State(framer: framer, offset: start))
  }

  func next(into block: Block) -> Int? {
    state.withLock { state in
      guard !state.hasEnded else { return nil }
      block.cut.reset()
      do throws(QueryError) {
        try fill(block, &state)
      } catch {
        block.cut.problem = Cut.Problem(error: error, isOfInput: true)
      }
      if block.cut.problem?.canBeSkipped == false { state.hasEnded = true }
      state.number += 1
      return state.number - 1
    }
  }

  private func fill(_ block: Block, _ state: inout State) throws(QueryError) {
    block.buffer.truncate(to: 0)
    state.carried.withUnsafeBufferPointer { block.buffer.append($0) }
    repeat {
      // Doubling keeps the cost of a long record linear. Short ones are taken from a pipe as they come.
      let length = max(blockSize, min(block.buffer.count, Limits.maxBytes + 2 - block.buffer.count))
      let minimum = source.size == nil && block.buffer.count < blockSize ? 1 : length
      let before = block.buffer.count
      state.hasEnded = try !block.buffer.append(length, atLeast: minimum, from: source, at: state.offset)
      state.offset += block.buffer.count - before
      state.framer.cut(block.buffer.bytes, isLast: state.hasEnded, into: &block.cut)
    } while block.cut.range.upperBound == 0 && block.cut.problem == nil && !state.hasEnded
    state.carried = Array(block.buffer.bytes[block.cut.range.upperBound...])
    block.sourceEnd = state.offset - state.carried.count
  }
}
