import GeoQuery

extension String {
  /// What a place name is looked up by: no case or accents, one space between words, and no apostrophes.
  var foldedPlaceName: String {
    var folded = ""
    for scalar in lowercased().unicodeScalars { folded += Accents.baseLetter(of: scalar).folded }
    return folded.split(separator: " ").joined(separator: " ")
  }
}

extension Unicode.Scalar {
  /// What stands for this small letter without accents, or other character, in a folded name.
  fileprivate var folded: String {
    switch self {
    case "\u{300}"..."\u{36F}", "'", "‘", "’", "ʻ", "ʼ", "`", ".": ""
    case "-", "‐", "–", "\t", "\u{A0}": " "
    case "ß": "ss"
    case "æ": "ae"
    case "œ": "oe"
    case "þ": "th"
    default: String(Self.plainLetters[self] ?? self)
    }
  }

  /// Each letter, then those with a stroke or a hook that people type it for. To a query these are no accents.
  private static let plainLetters = Dictionary(
    uniqueKeysWithValues: """
      aẚ bƀƃɓ cƈȼɕ dđƌȡɖɗð eɇ fƒ gǥɠ hħɦ iɨı jɉʝ kƙ lŀłƚȴɫɬɭ mɱ nƞȵɲɳ oø pƥ qɋʠ rɍɼɽɾ sȿʂ
      tŧƫƭȶʈ vʋ yƴɏỿ zƶȥɀʐʑ σς гґғҕӷӻ жҗ зҙ кқҝҟӄ лӆԓԡԯ мӎ нңӈӊԣԩ пҧԥ рҏ сҫ тҭ хҳӽӿ чҷҹ ѡѽ һԧ
      """.split(whereSeparator: \.isWhitespace).map(\.unicodeScalars).flatMap { family in
        family.dropFirst().map { ($0, family[family.startIndex]) }
      })
}
