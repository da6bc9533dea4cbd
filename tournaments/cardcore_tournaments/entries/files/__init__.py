"""Lists and unpacks the files of folders, zips and the exports of course platforms."""
