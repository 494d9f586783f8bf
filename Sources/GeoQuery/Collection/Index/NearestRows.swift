/// The nearest rows seen so far, up to a number. They may be offered in any order.
///
/// The outcome is that of testing the rows nearest first until there are enough: a row on which the filter throws is an
/// error only if it would have been reached. So an error does not depend on the order of the offers.
struct NearestRows {
  enum Verdict {
    case keep, skip
    case fail(QueryError)
    /// Ends the search, which then has no result.
    case abandon
  }

  let test: NearTest
  let capacity: Int
  private var best: Heap<Hit>
  /// Only a hit before this one can matter.
  private var cutoff: Hit
  /// The nearest row on which the filter threw.
  private var failure: (hit: Hit, error: QueryError)?
  /// A row further than this, as a squared chord, cannot be among the best.
  private(set) var reachSquared: Double

  /// `capacity` is at least 1.
  init(_ test: NearTest, capacity: Int) {
    self.test = test
    self.capacity = capacity
    best = Heap(capacity: min(capacity, 40), staysSorted: capacity <= 40)
    cutoff = Hit(distance: test.maximum, row: .max)
    reachSquared = test.reachSquared(for: test.maximum)
  }

  /// A row further than this, in near's own measure, cannot be among the best.
  var reach: Double { cutoff.distance }

  /// Takes `hit` if it is among the best. `judge` may be costly, so it is asked last.
  ///
  /// - Returns: Whether the hit was near enough to be judged.
  @inline(__always) @discardableResult
  mutating func offer(_ hit: Hit, judgedBy judge: (Hit) -> Verdict) -> Bool {
    guard test.minimum <= hit.distance, hit < cutoff else { return false }
    switch judge(hit) {
    case .skip: break
    case .keep where capacity == .max: best.appendOutOfOrder(hit)
    case .keep:
      if best.elements.count == capacity { best.replaceGreatest(with: hit) } else { best.insert(hit) }
      if best.elements.count == capacity, best.elements[0] < cutoff { cut(at: best.elements[0]) }
    case .fail(let error):
      failure = (hit, error)
      cut(at: hit)
    case .abandon: (cutoff, reachSquared, failure) = (Hit(distance: -1, row: 0), -1, nil)
    }
    return true
  }

  @inline(__always)
  private mutating func cut(at hit: Hit) {
    (cutoff, reachSquared) = (hit, test.reachSquared(for: hit.distance))
  }

  /// In no order. A few are nearest first, which makes sorting them quick.
  mutating func takeHits() throws(QueryError) -> [Hit] {
    if let failure, best.elements.count < capacity || failure.hit < best.elements[0] { throw failure.error }
    var hits = best.removeAll()
    hits.reverse()
    return hits
  }
}
