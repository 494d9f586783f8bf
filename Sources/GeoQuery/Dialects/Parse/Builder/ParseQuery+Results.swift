extension ParseQuery {
  /// Sorts by `key`, smallest first, in place of any earlier order and of near's.
  public mutating func order(byAscending key: String) {
    order = key
  }

  /// Sorts by `key`, largest first, in place of any earlier order and of near's.
  public mutating func order(byDescending key: String) {
    order = "-" + key
  }

  /// Breaks ties by `key`, smallest first.
  public mutating func addAscendingOrder(_ key: String) {
    order += (order.isEmpty ? "" : ",") + key
  }

  /// Breaks ties by `key`, largest first.
  public mutating func addDescendingOrder(_ key: String) {
    addAscendingOrder("-" + key)
  }

  /// Skips the first `count` results.
  public mutating func skip(_ count: Int) {
    self.skip = count
  }

  /// Returns at most `count` results. 0 returns none.
  public mutating func limit(_ count: Int) {
    self.limit = count
  }

  /// Returns only `keys` and any selected before, beside the id, the timestamps and the permissions.
  public mutating func selectKeys(_ keys: [String]) {
    self.keys = (self.keys ?? []) + keys
  }

  /// Leaves `keys` out of the results.
  public mutating func excludeKeys(_ keys: [String]) {
    self.excludeKeys += keys
  }

  /// Asks for the number of matches beside the results.
  public mutating func withCount() {
    count = true
  }

  /// Returns the object that the pointer at `key` leads to in its place. Only a gateway or a server answers it.
  public mutating func includeKey(_ key: String) {
    include.append(key)
  }

  /// Includes each of `keys`.
  public mutating func includeKeys(_ keys: [String]) {
    include += keys
  }
}
