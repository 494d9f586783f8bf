import GeoQuery

/// Enforces the size, time and memory limits on a reply as it is written.
final class ReplyMeter {
  private let budget: Budget
  private var countedBytes = 0
  private var failure: (any Error)?

  init(_ budget: Budget) { self.budget = budget }

  /// Once it has failed it always does, so a writer that cannot throw may just stop.
  func check(size: Int) throws {
    if let failure { throw failure }
    do {
      guard size <= RequestLimits.replyBytes else { throw LimitExceeded.replySize }
      try budget.check()
      guard size > countedBytes else { return }
      // The buffer, the response's body, and the copy that is sent.
      try budget.memory?.grow(by: 3 * (size - countedBytes))
      countedBytes = size
    } catch {
      failure = error
      throw error
    }
  }
}

/// The JSON of a reply.
struct ReplyText: ~Copyable {
  var json = ByteBuffer(capacity: 4096)
  let meter: ReplyMeter

  func finished() throws -> [UInt8] {
    try meter.check(size: json.count)
    return Array(json.bytes)
  }

  /// Appends a JSON array.
  mutating func appendList<Item>(_ items: [Item], _ append: (Item, inout ByteBuffer) -> Void) throws {
    json.append(UInt8(ascii: "["))
    var nextCheck = 1 << 16
    for item in items {
      append(item, &json)
      json.append(UInt8(ascii: ","))
      guard json.count >= nextCheck else { continue }
      try meter.check(size: json.count)
      nextCheck = json.count + 1 << 16
    }
    json.closeList(with: "]")
  }
}
