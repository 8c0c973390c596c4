setlocal commentstring=#\ %s comments=:# expandtab shiftwidth=3 iskeyword+=-,*
let b:undo_ftplugin = "setlocal commentstring< comments< expandtab< shiftwidth< iskeyword<"
