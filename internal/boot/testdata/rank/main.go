package main

import (
	"fmt"
	"github.com/xmpi-go/xmpi/internal/boot"
	"github.com/xmpi-go/xmpi/internal/link"
	"log"
)

func main() {
	j, err := boot.Join()
	if err != nil {
		log.Fatal(err)
	}
	s := ""
	var r []link.Report
	for _, l := range j.Links {
		rt, err := l.Connect((j.Rank + 1) % j.Size)
		s += fmt.Sprint(l.Traits().Name, " ", l.Traits().Mode, " ", rt != nil, err, "; ")
		r = append(r, link.Report{Name: l.Traits().Name})
	}
	fmt.Println(j.Rank, j.Size, j.Crowded, s)
	j.Barrier()
	if err := j.Leave(r, nil); err != nil {
		log.Fatal(err)
	}
}
