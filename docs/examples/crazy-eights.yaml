players: 2..5
deals: 5 x 4
trump: none
crazy_eights: true
