if exists("b:current_syntax")
  finish
endif

" Only the operators are reserved. Any other keyword may name a column, so it counts where a statement starts.
syntax keyword studyOperator and or not in if then else when
syntax keyword studyConstant true false unknown none
syntax match studyFunction "\<\h\w*\ze("
syntax match studyKeyword "\v(^|[{,])@1<=\s*\zs(read|join|summarise|stack|rename|absent|missing|include|exclude|test)\ze\s+[^ =]"
syntax match studyKeyword "\v<(because|case|for|on|to)\ze\s+[^ =]"
syntax match studyDeclaration "\v^\s*\zs(study|let|dataset|survey|variables|cohort|outcome|scenario|split|procedure|intervals|model|variant|analysis|waive)>"
syntax match studyNumber "\v<\d+(\.\d*)?([eE][-+]?\d+)?"
syntax match studyColumn "`[^`]*`"
syntax match studyPlaceholder "{{\|{\h\w*}" contained
syntax region studyString start=+"+ skip=+""+ end=+"+ end=+$+ contains=studyPlaceholder
syntax match studyComment "#.*" contains=@Spell

highlight default link studyOperator Keyword
highlight default link studyConstant Boolean
highlight default link studyFunction Function
highlight default link studyKeyword Keyword
highlight default link studyDeclaration Structure
highlight default link studyNumber Number
highlight default link studyColumn Identifier
highlight default link studyPlaceholder Special
highlight default link studyString String
highlight default link studyComment Comment

let b:current_syntax = "study"
