import type { Species } from './species.ts';

export const ART: Record<Species, string> = {
  moth: String.raw`
      \   /
 .---. \_/ .---.
( (o) \(")/ (o) )
 '.__ /|=|\ __.'
  (_.' |=| '._)
        v`,
  sparrow: String.raw`
     .--.
   <( o  '-.___
     \  (~~~~~ '>=
      '.____.-'
  ======"="=======`,
  'fern-rat': String.raw`
              \|/
  ()_()  ___  \|/
  (o o)-'   '. |
 ==\v/==      )'
    "--"---"-'`,
  fox: String.raw`
 |\     /|
 | '---' |    .-.
 < ^   ^ >   (~~~)
  '.\ /.'-._/   /
    |v|  _  __.'
    "-"-' "-'`,
  owl: String.raw`
  \.-----./
  ( O ) O )
  |   V   |
  |( ''' )|
   \ ''' /
 ===M===M====`,
  capybara: String.raw`
       (@)
  .----n-n-------.
 |:   -           \
 '.___.            |
      |__|----|__|'
 ~~~~~~~~~~~~~~~~~~~~`,
  'verderer-stag': String.raw`
 \|/ \|   |/ \|/
  '--.\   /.--'
    <=\'-'/=>
      (o o)
       \ /
      (_Y_)`,
  'grove-otter': String.raw`
   o.--.o     *
   ( ^^ )   _(_)_
  ==(_Y_)==/ " " \__
 ~~~'-.___________.-'=~~
   ~~~~   ~~~~~   ~~~`,
  'the-hummbl': String.raw`
   *   .-"""-.   .
  ((  / o   o \  ))
 ((( |    ~    | )))
  ((  \ ::::: /  ))
   .   '-._.-'   *
        ' ' '`,
};
