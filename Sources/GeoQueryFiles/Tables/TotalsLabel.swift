import GeoQuery

/// How surely a row's first text announces totals.
enum TotalsLabel {
  /// `Total`, `Summe` or `MA Total`.
  case sure
  /// `Total sales`, which could be a film.
  case likely

  /// A quick test that nearly every other text fails: whether its first or last word starts as one of these does.
  @inline(__always)
  static func mayBeIn(_ text: Bytes) -> Bool {
    func startsAlike(at start: Int) -> Bool {
      guard text.count &- start > 2 else { return false }
      return switch (text[start] | 0x20, text[start &+ 1] | 0x20) {
      case ("t", "o"), ("s", "u"), ("s", "o"), ("g", "e"), ("i", "n"), ("e", "r"), ("e", "i"), ("r", "a"),
        ("c", "e"):
        true
      default: text[start] >= 0x80
      }
    }
    var last = text.count
    while last > 0, text[last &- 1] != 0x20 { last &-= 1 }
    return startsAlike(at: 0) || startsAlike(at: last)
  }

  init?(_ text: Bytes) {
    guard Self.mayBeIn(text) else { return nil }
    let text = text.part(0..<text.count - (text.last == UInt8(ascii: ":") ? 1 : 0))
    let (first, last) = (text.firstIndex(of: 0x20), text.lastIndex(of: 0x20))
    let isSum = text.withLowercased { $0.equals(literal: "sum") || $0.equals(literal: "suma") }
    if isSum || Self.isTotal(text.part((last ?? -1) + 1..<text.count)) {
      self = .sure
    } else if Self.isTotal(text.part(0..<(first ?? 0))) {
      self = .likely
    } else {
      return nil
    }
  }

  /// The words of spreadsheets' sums and pivot tables.
  private static func isTotal(_ word: Bytes) -> Bool {
    word.withLowercased { word in
      switch word {
      case "total", "totals", "subtotal", "sub-total", "totale", "totaal", "eindtotaal", "totalt", "summe",
        "summa",
        "somme", "gesamt", "insgesamt", "ergebnis", "gesamtergebnis", "razem", "celkem", "toplam", "итог",
        "Итого",
        "合計", "総計", "小計", "合计", "总计", "합계":
        true
      default: false
      }
    }
  }
}
