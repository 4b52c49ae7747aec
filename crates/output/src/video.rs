//! MP4 and WebM, through a pipe to `ffmpeg`.

mod yuv;

use crate::{
    Channels, Values,
    cleanup::{ChildProcess, TempFile},
    frame::pixels,
};
use std::{
    collections::VecDeque,
    ffi::OsString,
    fs::File,
    io::{self, BufRead, BufReader, Write},
    path::Path,
    process::{ChildStderr, ChildStdin, Command, Stdio},
    sync::atomic::{AtomicBool, Ordering},
    thread::{self, JoinHandle},
};

/// The pixels are sRGB, which has the primaries of BT.709 and a curve of its own. The filter tags the frames too, or
/// ffmpeg 7 would convert them to match the stream.
const COLOR_TAGS: &str = "-vf setparams=range=tv:color_primaries=bt709:color_trc=iec61966-2-1:colorspace=bt709 \
    -color_range tv -color_primaries bt709 -color_trc iec61966-2-1 -colorspace bt709";
/// Data has no primaries and no curve, but a reader still needs the matrix and the range to get it back.
const DATA_TAGS: &str = "-vf setparams=range=tv:colorspace=bt709 -color_range tv -colorspace bt709";
/// Of ffmpeg's messages, the last that are shown.
const KEPT_LINES: usize = 6;

/// A kind of video file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// H.264, whose sides must be even: an odd one gains a pixel.
    Mp4,
    /// VP9, with alpha where the picture has it.
    WebM,
}

/// All that is fixed for a video.
#[derive(Clone, Copy, Debug)]
pub struct VideoSettings {
    /// The kind of file.
    pub container: Container,
    /// Of each frame.
    pub size: [u32; 2],
    /// Whether the frames have transparency.
    pub channels: Channels,
    /// Whether they are colours.
    pub values: Values,
    /// Frames a second.
    pub rate: f64,
    /// From 1 to 100.
    pub quality: u8,
}

/// A video that is being encoded. Dropped, it stops its ffmpeg.
#[derive(Debug)]
pub struct Video {
    // Stopped before its input closes, so that it does not go on to complete the file.
    ffmpeg: ChildProcess,
    input: Option<ChildStdin>,
    messages: Option<JoinHandle<Vec<String>>>,
    settings: VideoSettings,
    /// Where the file is made if its true place cannot be rewound.
    spool: Option<(File, TempFile)>,
}

impl Container {
    fn name_and_encoder(self) -> (&'static str, &'static str) {
        match self {
            Self::Mp4 => ("MP4", "libx264"),
            Self::WebM => ("WebM", "libvpx-vp9"),
        }
    }

    /// Finds out whether ffmpeg is there and can write this.
    pub fn check(self) -> io::Result<()> {
        // A failure is not remembered, since it can be put right while a program runs.
        static FOUND: [AtomicBool; 2] = [const { AtomicBool::new(false) }; 2];
        let (found, (name, encoder)) = (&FOUND[self as usize], self.name_and_encoder());
        if found.load(Ordering::Relaxed) {
            return Ok(());
        }
        let listed = Command::new("ffmpeg").args(["-hide_banner", "-encoders"]).stdin(Stdio::null()).output();
        let fault = match listed {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                "the program ffmpeg, which is not on the PATH".into()
            }
            Err(error) => format!("the program ffmpeg, which cannot be started: {error}"),
            Ok(output) if !output.status.success() => {
                format!(
                    "the program ffmpeg, which fails ({}): {}",
                    output.status,
                    String::from_utf8_lossy(&output.stderr).trim()
                )
            }
            Ok(output) if !String::from_utf8_lossy(&output.stdout).split_whitespace().any(|word| word == encoder) => {
                format!("an ffmpeg with the encoder {encoder}, which the one on the PATH lacks")
            }
            Ok(_) => {
                found.store(true, Ordering::Relaxed);
                return Ok(());
            }
        };
        Err(io::Error::other(format!(
            "{name} needs {fault}; install it, or write GIF, APNG or numbered PNGs, which need none"
        )))
    }
}

impl VideoSettings {
    fn has_alpha(&self) -> bool {
        self.container == Container::WebM && self.channels == Channels::Rgba
    }

    fn coded_size(&self) -> [usize; 2] {
        self.size.map(|side| (side as usize).next_multiple_of(if self.container == Container::Mp4 { 2 } else { 1 }))
    }

    fn command(&self, path: &Path) -> io::Result<Command> {
        let ([width, height], rate, loss) = (self.coded_size(), self.rate, 100 - u32::from(self.quality.min(100)));
        let (layout, threads) = (if self.has_alpha() { "yuva420p" } else { "yuv420p" }, rayon::current_num_threads());
        let codec = match self.container {
            Container::Mp4 => {
                format!("-preset veryfast -tune animation -crf {} -movflags +faststart -f mp4", 11 + 2 * loss / 5)
            }
            Container::WebM => {
                format!("-deadline good -cpu-used 5 -row-mt 1 -b:v 0 -crf {} -f webm", 15 + 12 * loss / 25)
            }
        };
        let tags = if self.values == Values::Srgb { COLOR_TAGS } else { DATA_TAGS };
        let flags = format!(
            "-hide_banner -nostdin -nostats -loglevel level+error -xerror -y \
             -f rawvideo -pix_fmt {layout} -video_size {width}x{height} -framerate {rate} -i pipe:0 \
             {tags} -pix_fmt {layout} -threads {} -fflags +bitexact -c:v {} {codec}",
            threads.min(16),
            self.container.name_and_encoder().1,
        );
        // With its protocol in front, no name is taken for a flag or an address.
        let mut target = OsString::from("file:");
        target.push(std::path::absolute(path)?);
        let mut command = Command::new("ffmpeg");
        command.args(flags.split_whitespace()).arg(target).env("AV_LOG_FORCE_NOCOLOR", "1");
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        // Ctrl-C then reaches this process alone, which decides what becomes of the file.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Ok(command)
    }
}

impl Video {
    /// Starts ffmpeg on the draft at `path`. Without one, the video is for the writer of [`Video::finish`].
    pub fn begin(path: Option<&Path>, settings: VideoSettings) -> io::Result<Self> {
        settings.container.check()?;
        let (mut command, spool) = match path {
            Some(path) => (settings.command(path)?, None),
            None => {
                let (file, hidden) = TempFile::create(&std::env::temp_dir())?;
                (settings.command(hidden.path())?, Some((file, hidden)))
            }
        };
        let (ffmpeg, input, errors) = ChildProcess::start(&mut command)?;
        let messages = Some(thread::Builder::new().spawn(|| last_lines(errors))?);
        Ok(Self { ffmpeg, input: Some(input), messages, settings, spool })
    }

    /// Adds a frame of RGBA, on the current thread pool.
    pub fn frame(&mut self, rgba: &[u8]) -> io::Result<()> {
        let (settings, size) = (&self.settings, self.settings.size);
        let planes = yuv::planes(pixels(rgba, size)?, size[0] as usize, settings.coded_size(), settings.has_alpha());
        match self.input.as_mut().map(|input| input.write_all(&planes)) {
            Some(Ok(())) => Ok(()),
            _ => self.wait().and(Err(io::Error::other("ffmpeg ended before the last frame"))),
        }
    }

    /// Waits for ffmpeg to complete the file.
    pub fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        self.wait()?;
        self.spool.as_mut().map_or(Ok(0), |(file, _)| io::copy(file, out)).map(drop)
    }

    fn wait(&mut self) -> io::Result<()> {
        self.input = None;
        let lines = self.messages.take().and_then(|reader| reader.join().ok()).unwrap_or_default();
        let status = self.ffmpeg.wait()?;
        // Some versions end with status 0 although it could not write the end of the file.
        if status.success() && !lines.iter().any(|line| line.contains("[error]") || line.contains("[fatal]")) {
            return Ok(());
        }
        let said = if lines.is_empty() { String::new() } else { format!(": {}", lines.join("; ")) };
        let kind = if said.contains("No space left") { io::ErrorKind::StorageFull } else { io::ErrorKind::Other };
        Err(io::Error::new(kind, format!("ffmpeg failed ({status}){said}")))
    }
}

fn last_lines(errors: ChildStderr) -> Vec<String> {
    let mut lines = VecDeque::new();
    for line in BufReader::new(errors).split(b'\n').map_while(Result::ok) {
        lines.push_back(String::from_utf8_lossy(&line).trim().to_owned());
        lines.drain(..lines.len().saturating_sub(KEPT_LINES));
    }
    lines.into()
}
