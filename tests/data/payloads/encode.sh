#!/usr/bin/env bash
# Writes files with real encoders, each named FORMAT.VARIANT, into the current directory.
#   encode.sh          one tiny file per format: the ones kept beside this script
#   encode.sh variants larger and odder ones as well
# Needs ffmpeg, flac, lame, zip, zstd, xz, bzip2, sqlite3, clang, lld, 7zz, gcab, gsf, mkvmerge, avifenc,
# python3, heif-enc and opj_compress.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

encode() { # SOURCE NAME MUXER OPTION...
    ffmpeg -nostdin -v error -y -f lavfi -i "$1" "${@:4}" -bitexact -f "$3" "$2"
}
beep() { encode sine=r=8000:d=0.05 "$@"; }
card() { encode testsrc=s=16x12:r=2:d=1 "$@"; }
compile() { # NAME TARGET OPTION...
    clang -Qunused-arguments -Os -nostdlib -fuse-ld=lld -target "$2" "${@:3}" "$work/main.c" -o "$work/out.exe"
    cat "$work/out.exe" >"$1"
}
echo 'int start(int n) { return n + 1; }' >"$work/main.c"
seq 1 300 >"$work/a.txt"
seq 5 9 >"$work/b.txt"
touch -d 2020-01-01 "$work"/?.txt

beep wav.tiny wav
beep aiff.tiny aiff
beep flac.tiny flac -metadata_header_padding 8
beep ogg.tiny ogg -c:a libopus
beep mp3.tiny mp3 -metadata title=beep
card mp4.tiny mp4 -c:v mpeg4
card avi.tiny avi -c:v mjpeg
card png.tiny image2 -frames 1 -c:v png
card jpeg.tiny image2 -frames 1 -c:v mjpeg
card gif.tiny gif
card webp.tiny webp -frames 1 -c:v libwebp
card bmp.tiny image2 -frames 1 -c:v bmp
card ico.tiny ico -frames 1 -c:v bmp
printf '%s\n' '%PDF-1.4' '1 0 obj' '<</Type/Catalog/Pages 2 0 R>>' endobj '2 0 obj' \
    '<</Type/Pages/Kids[]/Count 0>>' endobj xref '0 3' '0000000000 65535 f ' '0000000009 00000 n ' \
    '0000000054 00000 n ' trailer '<</Size 3/Root 1 0 R>>' startxref 100 | cat - <(printf %%%%EOF) >pdf.tiny
printf '%s\n%s' '{\rtf1\ansi{\fonttbl\f0\fswiss Helvetica;}' '\f0 A brace \} and a {\b bold} word.\par}' >rtf.tiny
zip -qjX "$work/a.zip" "$work"/?.txt && cat "$work/a.zip" >zip.tiny
gzip -n <"$work/a.txt" >gzip.tiny
bzip2 <"$work/a.txt" >bzip2.tiny
xz <"$work/a.txt" >xz.tiny
zstd -q <"$work/a.txt" >zstd.tiny
tar -b1 --owner=0 --group=0 --numeric-owner -C "$work" -cf tar.tiny a.txt b.txt
rm -f sqlite.tiny && sqlite3 sqlite.tiny 'PRAGMA page_size = 512; CREATE TABLE notes (body TEXT)'
compile elf.tiny x86_64-linux-gnu -static -s -Wl,-e,start
compile pe.tiny x86_64-windows-msvc -Wl,-entry:start,-subsystem:console,-Brepro
compile macho.tiny x86_64-apple-macos11 -Wl,-e,_start
compile wasm.tiny wasm32 -Wl,--no-entry,--export=start
archive() { # NAME COMMAND...: the command writes out.bin, in the folder of the text files
    (cd "$work" && rm -f out.bin && "${@:2}" >/dev/null 2>&1)
    cat "$work/out.bin" >"$1"
}
picture() { # NAME EXTENSION COMMAND...: the command writes out.EXTENSION
    (cd "$work" && "${@:3}" >/dev/null 2>&1)
    cat "$work/out.$2" >"$1"
}
cp png.tiny "$work/card.png"
beep w64.tiny w64
card matroska.tiny matroska -c:v mpeg4
archive 7z.tiny 7zz a -t7z out.bin a.txt b.txt
archive cab.tiny gcab -cz out.bin a.txt b.txt
archive ole.tiny gsf createole out.bin a.txt b.txt
picture avif.tiny avif avifenc card.png out.avif
picture heic.tiny heic heif-enc card.png -o out.heic
picture jp2.tiny jp2 opj_compress -n 2 -i card.png -o out.jp2
stream_zip() { # ZIP64: a stored picture and compressed text, with their sizes after them
    python3 -c 'import sys, zipfile
with zipfile.ZipFile(sys.stdout.buffer, "w") as archive:
    for name, method in ("png.tiny", zipfile.ZIP_STORED), ("a.txt", zipfile.ZIP_DEFLATED):
        archive.compression = method
        with archive.open(name, "w", force_zip64=sys.argv[1] == "yes") as member:
            member.write(open(name, "rb").read() if method == 0 else b"text" * 9)' "$1" | cat
}
stream_zip no >zip.descriptors
stream_zip yes >zip.descriptors64
[[ ${1-} == variants ]] || exit 0

hiss() { encode anoisesrc=r=44100:d=1:a=0.3:seed=1 "$@"; }
film() { encode testsrc=s=160x120:r=10:d=1 "$@"; }
essay=$(head -c 70000 /dev/zero | tr '\0' x)
hiss wav.float wav -c:a pcm_f32le -ac 6
hiss wav.rf64 wav -rf64 always
hiss wav.mp3 wav -c:a libmp3lame
encode sine=r=11025:d=0.2 wav.odd wav -c:a pcm_u8 -metadata comment=odd
encode sine=f=1000:r=48000:d=2 wav.tone wav
hiss aiff.id3 aiff -write_id3v2 1 -metadata title=hiss
hiss aiff.compressed aiff -c:a pcm_alaw
hiss flac.stereo flac -ac 2 -compression_level 12
hiss flac.24bit flac -sample_fmt s32 -ar 96000
hiss - flac >flac.piped
hiss "$work/hiss.wav" wav -ac 2
flac -s -8 -c "$work/hiss.wav" >flac.reference 2>/dev/null
hiss ogg.vorbis ogg -c:a libvorbis -metadata "comment=$essay"
hiss ogg.flac ogg -c:a flac
film ogg.theora ogg -f lavfi -i sine=d=1 -c:v libtheora -c:a libvorbis
hiss mp3.bare mp3 -id3v2_version 0 -write_xing 0
hiss mp3.v1 mp3 -id3v2_version 3 -write_id3v1 1 -metadata title=hiss
lame --quiet -V4 "$work/hiss.wav" mp3.lame
film mp4.h264 mp4 -c:v libx264 -movflags faststart -metadata comment=film
film mp4.fragments mp4 -movflags frag_keyframe+empty_moov
film mp4.quicktime mov -c:v mjpeg
hiss mp4.sound ipod
film avi.sound avi -f lavfi -i sine=d=1 -c:v mjpeg -c:a libmp3lame
film png.animated apng
film gif.animated gif
film webp.animated webp -c:v libwebp_anim
film webp.lossless webp -frames 1 -c:v libwebp -lossless 1
film bmp.palette image2 -frames 1 -c:v bmp -pix_fmt pal8
zip -qj - "$work"/?.txt | cat >zip.piped
zip -qj0 -fz "$work/b.zip" "$work"/?.txt && cat "$work/b.zip" >zip.zip64
zip -qj -Z bzip2 "$work/c.zip" "$work"/?.txt && cat "$work/c.zip" >zip.bzip2
zip -qj -P secret "$work/d.zip" "$work"/?.txt && cat "$work/d.zip" >zip.encrypted
gzip -c "$work"/?.txt >gzip.members
seq 1 200000 | zstd -q --long=27 --no-check >zstd.long
seq 1 200000 | xz -T2 --block-size=100000 --x86 --lzma2 -C sha256 >xz.blocks
tar --format=pax -C "$work" -cf tar.pax a.txt b.txt
for block in {0..59..2}; do echo a | dd of="$work/holes" bs=64k seek="$block" status=none; done
tar --format=gnu --sparse -C "$work" -cf tar.sparse holes a.txt
compile elf.object aarch64-linux-gnu -c
compile elf.big powerpc-linux-gnu -shared
cat "$(command -v tar)" >elf.system
compile pe.library i686-windows-msvc -shared -Wl,-noentry
compile pe.mingw x86_64-windows-gnu -Wl,-e,start
compile macho.signed arm64-apple-macos11 -Wl,-e,_start
compile macho.object arm64-apple-macos11 -c
compile wasm.object wasm32 -c -g
hiss w64.float w64 -c:a pcm_f32le -ac 6
encode sine=r=11025:d=0.2 w64.odd w64 -c:a pcm_u8
film matroska.h264 matroska -f lavfi -i sine=d=1 -c:v libx264 -c:a libmp3lame -metadata comment=film
film matroska.webm webm -c:v libvpx
film - matroska -c:v mjpeg | cat >matroska.piped
film - webm -c:v libvpx -live 1 | cat >matroska.live
cp matroska.h264 "$work/film.mkv"
archive matroska.mkvmerge mkvmerge -o out.bin --attach-file a.txt film.mkv
seq 1 100000 >"$work/long.txt"
seq 1 1300000 >"$work/huge.txt"
archive 7z.stored 7zz a -t7z -m0=Copy -mhc=off out.bin a.txt long.txt
archive 7z.encrypted 7zz a -t7z -psecret -mhe=on out.bin long.txt
archive 7z.empty 7zz a -t7z out.bin '-x!*'
archive cab.stored gcab -c out.bin a.txt b.txt
archive cab.blocks gcab -c out.bin long.txt a.txt
archive cab.mszip gcab -cz out.bin long.txt a.txt
archive ole.sectors gsf createole out.bin long.txt a.txt
archive ole.difat gsf createole out.bin huge.txt
film "$work/film.png" image2 -frames 1 -c:v png
film "$work/film.y4m" yuv4mpegpipe -pix_fmt yuv420p
picture avif.sequence avif avifenc -s 10 film.y4m out.avif
picture avif.libheif avif heif-enc -A film.png -o out.avif
picture heic.thumbnail heic heif-enc -t 64 film.png -o out.heic
picture jp2.tiles jp2 opj_compress -n 3 -t 64,64 -i film.png -o out.jp2
film jp2.ffmpeg image2 -frames 1 -c:v jpeg2000
