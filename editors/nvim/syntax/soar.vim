" Colours for Soar rule files. Of two items that start at one place, the later one wins.

if exists("b:current_syntax")
  finish
endif

syntax match soarCommand /^[a-z]\k*/
syntax match soarKeyword /^\s*[sg]p\ze\s*{/ nextgroup=soarBrace skipwhite
syntax match soarBrace /{/ contained nextgroup=soarRule skipwhite
syntax match soarRule /[^[:space:](){}"#]\+/ contained
syntax match soarFunction /(\@1<=[^[:space:]<(){}^|#]\+/
syntax match soarKeyword /-->\|(\@1<=\%(state\|impasse\)\>/
syntax match soarFlag /\S\@1<!:[a-z-]\+/
syntax match soarNumber /[^[:space:][{]\@1<![+-]\=\d*\.\=\d\+\%([eE][+-]\=\d\+\)\=\>/
syntax match soarVariable /\%(<=>\)\@!<[^[:space:]<>(){}^|]\+>/
syntax match soarAttribute /\%(\^\|[>}]\@1<=\.\)[^[:space:]<(){}[\]^|#]*/
syntax region soarString start=/|/ skip=/\\./ end=/|/
syntax region soarString start=/"/ skip=/\\./ end=/"/
syntax match soarComment /#.*/ contains=@Spell
syntax sync minlines=100

highlight default link soarAttribute Type
highlight default link soarCommand Statement
highlight default link soarComment Comment
highlight default link soarFlag PreProc
highlight default link soarFunction Function
highlight default link soarKeyword Keyword
highlight default link soarNumber Number
highlight default link soarRule Function
highlight default link soarString String
highlight default link soarVariable Identifier

let b:current_syntax = "soar"
